package dev.dwell.protocol;

/**
 * The files through which {@code dwell record} and the agent talk. The command creates them all, and loads the agent
 * with {@link #ARGUMENT} and the folder's path. Files work across users and namespaces, and open no port.
 */
public final class RecordFolder {
    public static final String ARGUMENT = "record-v1=";

    /** Properties: agent settings and {@link #DURATION_NANOS}. Deleting it ends the recording. */
    public static final String REQUEST = "request";

    public static final String DURATION_NANOS = "duration.nanos";

    /** A property for the type {@code heap}: which collections the agent may ask for. {@code FULL}, {@code CONCURRENT}, or by default {@code NONE}. */
    public static final String COLLECTIONS = "dwell.record.collections";

    /** The {@code .dwell} file that the agent appends to. */
    public static final String RECORDING = "recording.dwell";

    /** The agent appends lines that begin with one of the words below. */
    public static final String STATUS = "status";

    /** Followed by the profile types that are being recorded, with commas between them. */
    public static final String STARTED = "started ";

    public static final String WARNING = "warning ";
    public static final String DONE = "done";

    private RecordFolder() {}
}
