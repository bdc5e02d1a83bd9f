package io.iamend.catalog;

/**
 * An upstream option that brings permissions with it.
 *
 * @param description what it is and the setting that turns it on
 * @param onByDefault whether upstream turns it on when nobody says otherwise
 */
public record Feature(String name, String description, boolean onByDefault) {}
