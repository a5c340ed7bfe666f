package dev.dwell.server.store;

/**
 * Which slow requests to find. An empty text matches any.
 *
 * @param tail find tail samples, and no others. They are asked for apart so that their number cannot hide a slow request.
 */
public record SlowQuery(Selection selection, String id, String name, String trace, boolean tail, int limit) {
    /** Follows the labels of a tail sample's entry. Labels end in a separator, so no label can look like it. */
    static final String TAIL_MARK = "tail";

    /** A condition on the table of entries, in SQL that every store reads. */
    public String tailCondition() {
        return "AND labels " + (tail ? "" : "NOT ") + "LIKE '%" + TAIL_MARK + "'";
    }
}
