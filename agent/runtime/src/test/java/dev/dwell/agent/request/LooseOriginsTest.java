package dev.dwell.agent.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.agent.jvm.HeapBudgets;
import dev.dwell.agent.stack.Origin;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LooseOriginsTest {
    @Test
    void onAFullHeapOnlyTheNewestKeepTheirFrames() {
        HeapBudgets budgets = new HeapBudgets(1 << 30);
        budgets.setLeastHalvings(HeapBudgets.MOST_HALVINGS);
        LooseOrigins loose = new LooseOrigins(budgets);
        List<Origin> held = Stream.generate(Origin::new).limit(2000).collect(Collectors.toList());

        held.forEach(loose::add);

        assertThat(held.stream().mapToLong(Origin::bytes).sum()).isLessThan(3 << 20);
        assertThat(held.get(0).read().frames).isEmpty();
        assertThat(held.get(1999).read().frames).isNotEmpty();
    }
}
