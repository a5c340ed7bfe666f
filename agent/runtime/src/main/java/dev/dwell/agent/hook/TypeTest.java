package dev.dwell.agent.hook;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether an object is of a framework's type, by the type's name. */
public final class TypeTest extends ClassValue<Boolean> {
    private final Set<String> names;

    public TypeTest(String... names) {
        this.names = Set.of(names);
    }

    public boolean matches(@Nullable Object object) {
        return object != null && get(object.getClass());
    }

    @Override
    protected Boolean computeValue(Class<?> type) {
        boolean found = names.contains(type.getName()) || (type.getSuperclass() != null && get(type.getSuperclass()));
        for (Class<?> implemented : type.getInterfaces()) {
            found |= get(implemented);
        }
        return found;
    }
}
