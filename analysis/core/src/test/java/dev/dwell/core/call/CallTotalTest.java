package dev.dwell.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallTotalTest {
    @Test
    void aMergedTableIsBoundedAndLosesNoCallOrTime() {
        Random random = new Random(5);
        List<CallTotal> table = List.of();
        long count = 0;
        long nanos = 0;
        for (int batch = 0; batch < 100; batch++) {
            List<CallTotal> parts = new ArrayList<>(table);
            for (int row = 0; row < 50; row++) {
                long calls = 1L + random.nextInt(9);
                long time = random.nextInt(1_000_000);
                parts.add(new CallTotal(
                        row % 2 == 0 ? "sql" : "kind" + random.nextInt(99),
                        "name " + random.nextInt(2000),
                        calls,
                        time,
                        time,
                        0,
                        null,
                        1,
                        0,
                        null));
                count += calls;
                nanos += time;
            }
            table = CallTotal.merge(parts);
        }

        assertThat(table).hasSize(202).isSortedAccordingTo((a, b) -> Long.compare(b.totalNanos(), a.totalNanos()));
        assertThat(table)
                .filteredOn(CallTotal::isOther)
                .extracting(CallTotal::kind)
                .containsExactlyInAnyOrder("sql", "other");
        assertThat(table.stream().mapToLong(CallTotal::count).sum()).isEqualTo(count);
        assertThat(table.stream().mapToLong(CallTotal::totalNanos).sum()).isEqualTo(nanos);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "select count(*) from t | select count(*) from t",
                "SELECT aaaaaaaaaa, bbbbbbbbbb, ccc FROM t | SELECT … FROM t",
                "select extract(year from born), (select ? from u) from t | select … from t",
                "select pg_sleep(?), aaaaaaaaaaaaaaaaaaaaaa | select pg_sleep(?), aaaaaaaaaaaaaaaaaaaaaa",
                "GET rates/{id} | GET rates/{id}"
            })
    void onlyALongSelectListIsLeftOut(String name, String expected) {
        assertThat(CallText.shortName(name)).isEqualTo(expected);
    }

    @Test
    void aLongStatementKeepsItsTableAndItsCondition() {
        assertThat(CallText.shortName("update owners set " + "a=?,".repeat(99) + "b=? where id=?"))
                .hasSize(120)
                .startsWith("update owners set")
                .endsWith("where id=?");
    }
}
