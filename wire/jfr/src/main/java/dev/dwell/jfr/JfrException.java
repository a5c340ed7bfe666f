package dev.dwell.jfr;

import java.io.IOException;

/** The bytes are not a JFR chunk that can be read. The message names the cause. */
public final class JfrException extends IOException {
    private static final long serialVersionUID = 1;

    public JfrException(String message) {
        super(message);
    }
}
