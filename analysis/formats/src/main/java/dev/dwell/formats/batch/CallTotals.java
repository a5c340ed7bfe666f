package dev.dwell.formats.batch;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.call.CallTotal;
import java.util.List;

/** Checks and decodes a table of calls. */
final class CallTotals {
    private static final int MAX_ROWS = 10_000;
    private static final int MAX_NAME_LENGTH = 16_384;

    private CallTotals() {}

    /** In the order given. */
    static List<CallTotal> decode(List<dev.dwell.protocol.v1.CallTotal> rows) {
        if (rows.size() > MAX_ROWS) {
            throw new BadInputException(
                    "a request or an endpoint has more than " + Units.count(MAX_ROWS) + " different calls");
        }
        return rows.stream().map(CallTotals::decode).toList();
    }

    private static CallTotal decode(dev.dwell.protocol.v1.CallTotal row) {
        if ((row.getCount()
                        | row.getTotalNanos()
                        | row.getMaxNanos()
                        | row.getErrors()
                        | row.getRequests()
                        | row.getRowLockNanos())
                < 0) {
            throw new BadInputException("a call has a negative count or time");
        }
        String caller = row.hasCaller() ? SlowFragments.site(row.getCaller()).nameAndLine() : "";
        for (String name : List.of(row.getKind(), row.getName(), caller, row.getRowLockHolder())) {
            if (name.length() > MAX_NAME_LENGTH) {
                throw new BadInputException(
                        "a call has a name of more than " + Units.count(MAX_NAME_LENGTH) + " characters");
            }
        }
        return new CallTotal(
                row.getKind(),
                row.getName(),
                row.getCount(),
                row.getTotalNanos(),
                row.getMaxNanos(),
                row.getErrors(),
                caller.isEmpty() ? null : caller,
                row.getRequests(),
                Math.min(row.getRowLockNanos(), row.getTotalNanos()),
                row.getRowLockHolder().isEmpty() ? null : row.getRowLockHolder());
    }
}
