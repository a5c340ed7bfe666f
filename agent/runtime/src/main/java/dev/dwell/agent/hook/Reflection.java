package dev.dwell.agent.hook;

import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.jvm.Privileged;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Reads frameworks' objects by name. The agent cannot link to them: any loader may hold any version. */
public final class Reflection {
    private final Internals internals;

    Reflection(Internals internals) {
        this.internals = internals;
    }

    /** A public method, by its name and how many parameters it has. */
    public Member method(String name, int parameters) {
        return new Member(name, parameters, null);
    }

    public Member method(String name) {
        return new Member(name, 0, null);
    }

    /** A public method with one parameter, where others have the same name. */
    public Member methodTaking(String name, Class<?> parameter) {
        return new Member(name, 1, parameter);
    }

    public Member field(String name) {
        return new Member(name, Member.FIELD, null);
    }

    /** A method or a field, which is looked up once for each class. */
    public final class Member extends ClassValue<AccessibleObject> {
        private static final int FIELD = -1;

        private final String name;
        private final int parameters;
        private final @Nullable Class<?> firstParameter;

        private Member(String name, int parameters, @Nullable Class<?> firstParameter) {
            this.firstParameter = firstParameter;
            this.name = name;
            this.parameters = parameters;
        }

        /** Null too if the framework's method throws, as on a request that it has already recycled. */
        public @Nullable Object read(@Nullable Object target, Object... arguments) throws IllegalAccessException {
            if (target == null) {
                return null;
            }
            AccessibleObject member = get(target.getClass());
            try {
                return parameters == FIELD ? ((Field) member).get(target) : ((Method) member).invoke(target, arguments);
            } catch (InvocationTargetException e) {
                return null;
            }
        }

        public @Nullable String text(@Nullable Object target, Object... arguments) throws IllegalAccessException {
            Object value = read(target, arguments);
            return value == null ? null : value.toString();
        }

        /** 0 where there is none. */
        public int number(@Nullable Object target) throws IllegalAccessException {
            Object value = read(target);
            return value == null ? 0 : ((Number) value).intValue();
        }

        /** Sets a field of an object that is the agent's own. */
        public void write(Object target, Object value) throws IllegalAccessException {
            ((Field) get(target.getClass())).set(target, value);
        }

        /** The type of a method's first parameter. */
        public Class<?> parameterType(Object target) {
            return ((Method) get(target.getClass())).getParameterTypes()[0];
        }

        @Override
        protected AccessibleObject computeValue(Class<?> type) {
            return Privileged.get(() -> open(type));
        }

        private AccessibleObject open(Class<?> type) {
            try {
                AccessibleObject member = parameters == FIELD ? findField(type) : findMethod(type);
                Class<?> owner = ((java.lang.reflect.Member) member).getDeclaringClass();
                // Before JDK 16 the access would also work without this, but with a warning on the application's
                // stderr.
                if (owner.getModule().isNamed() && internals.instrumentation() != null) {
                    internals.open(owner);
                }
                member.setAccessible(true);
                return member;
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(type.getName() + " has no usable " + name, e);
            }
        }

        private Field findField(Class<?> type) throws NoSuchFieldException {
            for (Class<?> at = type; at != null; at = at.getSuperclass()) {
                for (Field field : at.getDeclaredFields()) {
                    if (field.getName().equals(name)) {
                        return field;
                    }
                }
            }
            throw new NoSuchFieldException(name);
        }

        /** Of overloads, the one that takes text is meant. Their order differs from run to run. */
        private Method findMethod(Class<?> type) throws NoSuchMethodException {
            Method found = null;
            for (Method method : type.getMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == parameters) {
                    Class<?> first = parameters == 0 ? null : method.getParameterTypes()[0];
                    if (first == (firstParameter == null ? String.class : firstParameter)) {
                        return method;
                    }
                    found = firstParameter == null ? method : found;
                }
            }
            if (found == null) {
                throw new NoSuchMethodException(name);
            }
            return found;
        }
    }
}
