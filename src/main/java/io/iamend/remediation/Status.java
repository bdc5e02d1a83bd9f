package io.iamend.remediation;

/**
 * A state, and why the finding is in it.
 *
 * @param code a stable code, such as {@code budget-spent}
 * @param detail the same for a person; it can quote an event, so channels must escape it
 */
public record Status(State state, String code, String detail) {}
