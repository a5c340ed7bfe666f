package dev.dwell.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Ids that every node works out alike, with no coordination. They are stored, so they must never change. */
public final class Hashes {
    private Hashes() {}

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** 0 for the empty text. */
    public static long of(String text) {
        ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(UTF_8));
        long hash = bytes.remaining();
        while (bytes.remaining() >= Long.BYTES) {
            hash = of(hash, bytes.getLong());
        }
        long tail = 0;
        while (bytes.hasRemaining()) {
            tail = (tail << 8) | (bytes.get() & 0xff);
        }
        return text.isEmpty() ? 0 : of(hash, tail);
    }

    /** The hash of a sequence, from the hash of all but its last element. The mixing step is SplitMix64's. */
    public static long of(long before, long last) {
        long mixed = before * 0x9E3779B97F4A7C15L + last + 1;
        mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }
}
