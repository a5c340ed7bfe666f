package dev.dwell.agent.call;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.protocol.v1.CallTotal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CallLogTest {
    private static final long MS = 1_000_000;

    private final CallNames names = new CallNames();
    private final RowLocks rowLocks = new RowLocks();
    private final CallLog log = new CallLog(rowLocks);

    private void run(CallLog in, String sql, long fromMs, long toMs, long rows) {
        Call call = new Call(names.sql(sql), 1, fromMs * MS);
        if (in.releasesLocks(call)) {
            in.releasing(call, "POST /holder");
        }
        in.add(call, toMs * MS, false, rows);
    }

    private void hold(String sql, long fromMs, long commitMs) {
        CallLog holder = new CallLog(rowLocks);
        run(holder, sql, fromMs, fromMs + 1, 1);
        run(holder, "commit", commitMs, commitMs + 2, 0);
    }

    private CallTotal first() {
        return log.sums().get(0).toProto().build();
    }

    @Test
    void everyCallCountsThoughOnlySomeHaveASpan() {
        for (int i = 0; i < 5000; i++) {
            run(log, "select a from t where id = " + i, 2L * i, 2L * i + 1, 0);
        }
        run(log, "select a from t where id = 0", 20_000, 20_300, 0);

        assertThat(List.of(first().getCount(), first().getTotalNanos(), first().getMaxNanos()))
                .containsExactly(5001L, 5300 * MS, 300 * MS);
        assertThat(log.spansFrom(0).getDurationNanosList()).hasSize(1025).endsWith(300 * MS);
    }

    @Test
    void namesBeyondTheLimitShareARow() {
        IntStream.range(0, 150).forEach(i -> run(log, "select a from t" + i, i, i + 1, 0));

        assertThat(log.close(200 * MS)).isEqualTo(50);
        assertThat(log.sums()).hasSize(101).last().matches(sum -> sum.name.text.equals("[other]") && sum.count == 50);
    }

    @Test
    void aCallThatOutlivesItsRequestCountsOnceWithItsTimeSoFar() {
        List<Call> sends = Stream.generate(() -> new Call(CallNames.of("kafka", "send t"), 0, 10 * MS))
                .limit(300)
                .toList();
        sends.forEach(log::opened);
        log.add(sends.get(299), 12 * MS, false, 0);
        log.close(30 * MS);
        log.add(sends.get(0), 90 * MS, true, 0);

        assertThat(List.of(first().getCount(), first().getMaxNanos(), first().getErrors()))
                .containsExactly(300L, 20 * MS, 0L);
    }

    @Test
    void aStatementThatReturnsWithAnotherRequestsCommitWaitedForItsLock() {
        hold("update stock set n=1 where sku='a'", 100, 900);
        run(log, "select n from stock where sku='a' for update", 200, 901, 0);

        assertThat(first().getRowLockHolder()).isEqualTo("POST /holder");
        assertThat(first().getRowLockNanos()).isEqualTo(701 * MS);
    }

    @Test
    void aCommitOnAnotherTableOrAtAnotherTimeExplainsNothing() {
        hold("update owners set n=1 where name='a'", 100, 900);
        hold("update stock set m=1 where sku='a'", 100, 500);
        run(log, "update stock set n=1 where sku='a'", 200, 901, 1);

        assertThat(first().getRowLockNanos()).isZero();
    }

    @Test
    void aWriteThatIsUsuallyFastIsTakenToBeBlockedUnlessItChangedManyRows() {
        run(log, "update stock set n=1 where sku='a'", 0, 1, 1);
        run(log, "update stock set n=1 where sku='b'", 10, 510, 50_000);
        assertThat(first().getRowLockNanos()).isZero();

        run(log, "update stock set n=1 where sku='c'", 1000, 8900, 1);
        assertThat(first().getRowLockNanos()).isEqualTo(7900 * MS);
        assertThat(first().getRowLockHolder()).isEmpty();
    }

    @Test
    void aWriteByIdThatHasAQueryInsideMayJustBeSlow() {
        run(log, "update owners set debt=(select sum(fee) from visits) where id=7", 0, 900, 1);

        assertThat(first().getRowLockNanos()).isZero();
    }

    @Test
    void aRunningRequestsOpenCallIsCountedInTheCopyAlone() {
        Call open = new Call(names.sql("update owners set city=? where id=?"), 1, 5 * MS);

        CallTotal sofar =
                log.copyAt(2005 * MS, List.of(open)).sums().get(0).toProto().build();

        assertThat(List.of(sofar.getCount(), sofar.getTotalNanos(), sofar.getRowLockNanos()))
                .containsExactly(1L, 2000 * MS, 2000 * MS);
        assertThat(log.sums()).isEmpty();
    }
}
