/**
 * CLI: streams denials out of CloudTrail exports of any size, telling each format by its content.
 */
@NullMarked
package io.iamend.denial.export;

import org.jspecify.annotations.NullMarked;
