/** Core: the operator's configuration file: principals, scopes and approvers. */
@NullMarked
package io.iamend.config;

import org.jspecify.annotations.NullMarked;
