/**
 * Core: what kops, CAPA, the add-ons and EKS grant each kind of principal, release by release, and
 * how to tell which kind one is. {@link io.iamend.catalog.ToolFacts} is the one home of what is
 * particular to a tool.
 */
@NullMarked
package io.iamend.catalog;

import org.jspecify.annotations.NullMarked;
