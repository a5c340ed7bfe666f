package dev.dwell.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WeakTableTest {
    @Test
    void entriesFromBeforeAndAfterItGrewAreAllFoundListedAndRemoved() {
        WeakTable<Integer> table = new WeakTable<>(1 << 16);
        Map<Object, Integer> expected = new HashMap<>();
        for (int i = 0; i < 1000; i++) {
            Object key = new Object();
            expected.put(key, i);
            assertThat(table.add(key, i)).isNull();
        }

        Map<Object, Integer> listed = new HashMap<>();
        table.forEach(listed::put);
        assertThat(listed).isEqualTo(expected);
        expected.forEach((key, value) -> {
            assertThat(table.get(key)).isEqualTo(value);
            assertThat(table.remove(key)).isEqualTo(value);
            assertThat(table.get(key)).isNull();
        });
    }

    @Test
    void aKeyThatIsAddedOftenGivesEachValueBackOnceOldestFirst() {
        WeakTable<Integer> table = new WeakTable<>(1024);
        Object key = new Object();
        List<Integer> values = Stream.iterate(0, i -> i + 1).limit(12).toList();
        values.forEach(value -> table.add(key, value));

        assertThat(table.get(key)).isZero();
        assertThat(Stream.generate(() -> table.remove(key)).takeWhile(value -> value != null))
                .containsExactlyElementsOf(values);
    }

    @Test
    void aFullTableReturnsWhatItDisplaces() {
        WeakTable<Integer> table = new WeakTable<>(128);
        List<Object> keys = Stream.generate(Object::new).limit(1000).toList();
        List<Integer> displacedOrKept = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            Stream.ofNullable(table.add(keys.get(i), i)).forEach(displacedOrKept::add);
        }
        assertThat(displacedOrKept).hasSizeGreaterThan(750);

        keys.forEach(key -> Stream.ofNullable(table.remove(key)).forEach(displacedOrKept::add));
        assertThat(displacedOrKept).hasSize(1000).doesNotHaveDuplicates();
    }
}
