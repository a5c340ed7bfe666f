package dev.dwell.localcluster;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;

/** Runs ClickHouse's command line from its library. The first argument is the library's path. */
public final class ClickHouseMain {
    private ClickHouseMain() {}

    public static void main(String[] arguments) {
        NativeLibrary library = NativeLibrary.getInstance(arguments[0]);
        // The JVM needs its own signal handlers.
        library.getFunction("chdb_set_signal_handlers_enabled").invokeVoid(new Object[] {0});
        arguments[0] = "clickhouse";
        Pointer result =
                library.getFunction("chdb_query_cmdline").invokePointer(new Object[] {arguments.length, arguments});
        String error = library.getFunction("chdb_result_error").invokeString(new Object[] {result}, false);
        if (error != null) {
            System.err.println(error);
        }
        Runtime.getRuntime().halt(error == null ? 0 : 1);
    }
}
