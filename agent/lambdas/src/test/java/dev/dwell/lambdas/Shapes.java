package dev.dwell.lambdas;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** A result from each kind of lambda and method reference. */
public class Shapes implements Supplier<List<Object>> {
    interface Named {
        String name();

        default Supplier<String> greeting() {
            return () -> name().concat("!");
        }

        static Named fixed() {
            return () -> "fixed";
        }
    }

    /** Its lambda has the same name as its parent's. */
    static final class Child extends Shapes {
        @Override
        Supplier<String> own() {
            Supplier<String> parent = super.own();
            return () -> parent.get().concat(getClass().getSimpleName());
        }
    }

    Supplier<String> own() {
        return () -> hidden(7);
    }

    private String hidden(long number) {
        return Long.toString(number);
    }

    private static long twice(long number) {
        return 2 * number;
    }

    private static Supplier<String> constant() {
        return () -> "constant";
    }

    @Override
    public List<Object> get() {
        long wide = Long.parseLong("5000000000");
        double half = Double.parseDouble("0.5");
        List<Object> results = new ArrayList<>();
        Supplier<Integer> boxed = () -> 3;
        results.add(((IntToDoubleFunction) n -> wide + n * half).applyAsDouble(3));
        results.add(((IntToDoubleFunction) Shapes::twice).applyAsDouble(4));
        results.add(((Function<Integer, Object>) Shapes::twice).apply(5));
        results.add(((IntFunction<String>) this::hidden).apply(6));
        results.add(((IntFunction<Boolean>) new ArrayList<Object>()::add).apply(6));
        results.add(((BiFunction<String, Integer, Character>) String::charAt).apply("abc", 1));
        results.add(((ToIntFunction<List<?>>) List::size).applyAsInt(List.of(1, 2)));
        results.add(((ToLongFunction<Character>) Shapes::twice).applyAsLong('a'));
        results.add(((LongSupplier) boxed::get).getAsLong());
        results.add(((Named) List.of("generic").iterator()::next).name());
        results.add(((Function<char[], String>) String::new).apply(new char[] {'x'}));
        results.add(((IntFunction<int[]>) int[]::new).apply(2).length);
        ((LongConsumer) Shapes::twice).accept(1);
        ((LongConsumer) results::add).accept(8);
        results.add(Named.fixed().greeting().get());
        results.add(new Child().own().get());
        results.add(constant().equals(constant()));
        return results;
    }
}
