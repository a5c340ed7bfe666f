package dev.dwell.core;

/** Something that weakens a result. The code is stable; the message is for people. */
public record Note(String code, String message) {}
