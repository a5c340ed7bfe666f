package dev.dwell.e2e.kit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** How a process ended. */
public final class Result {
    private final int status;
    private final String out;
    private final String err;

    Result(int status, String out, String err) {
        this.status = status;
        this.out = out;
        this.err = err;
    }

    public int status() {
        return status;
    }

    public String out() {
        return out;
    }

    public String err() {
        return err;
    }

    /** This result, if the status is 0. */
    public Result orFail() {
        if (status != 0) {
            throw new AssertionError(toString());
        }
        return this;
    }

    /** Standard output as JSON. */
    public JsonNode json() {
        try {
            return new ObjectMapper().readTree(out);
        } catch (IOException e) {
            throw new AssertionError("not JSON: " + this, e);
        }
    }

    @Override
    public String toString() {
        return "exit status " + status + "\n--- stdout\n" + out + "--- stderr\n" + err;
    }
}
