/** Adapter: the interfaces of the stack, on DynamoDB, SQS, IAM, SNS and EventBridge. */
@NullMarked
package io.iamend.aws;

import org.jspecify.annotations.NullMarked;
