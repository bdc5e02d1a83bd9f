AWSTemplateFormatVersion: "2010-09-09"
Description: The hub stack's optional trail, on its own, for a member account that lacks one.

Parameters:
  CreateTrail:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: >-
      Logs this account's management events in every region, for an account with no such trail. The
      first copy is free but for storage; beside another trail it costs $2 per 100,000 events.
  StateBucketArns:
    Type: CommaDelimitedList
    Default: ""
    AllowedPattern: ^$|^arn:aws[a-z-]*:s3:::[a-z0-9][a-z0-9.-]{1,62}$
    ConstraintDescription: must be ARNs such as arn:aws:s3:::my-state-store, separated by commas
    Description: >-
      The kops state buckets whose data events to log; without those, no denied read of a key is
      heard. Every call on their objects, denied or not, costs $0.10 per 100,000.
Conditions:
  HasStateBuckets: !Not [!Equals [!Join ["", !Ref StateBucketArns], ""]]
  LogsManagementEvents: !Equals [!Ref CreateTrail, "true"]

Resources:
  Trail:
    Type: AWS::CloudTrail::Trail
    DependsOn: TrailBucketPolicy
    Properties:
      TrailName: !Sub ${AWS::StackName}-trail
      S3BucketName: !Ref TrailBucket
      IsLogging: true
      IsMultiRegionTrail: true
      IncludeGlobalServiceEvents: true
      EnableLogFileValidation: true
      EventSelectors:
        - ReadWriteType: All
          IncludeManagementEvents: !If [LogsManagementEvents, true, false]
          DataResources: !If
            - HasStateBuckets
            - - Type: AWS::S3::Object
                Values: !Split [",", !Join ["", [!Join ["/,", !Ref StateBucketArns], /]]]
            - !Ref AWS::NoValue

  # iamend never reads these files, but a trail must have a bucket. One with files cannot be deleted.
  TrailBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      LifecycleConfiguration:
        Rules: [{Status: Enabled, ExpirationInDays: 30}]

  TrailBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref TrailBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: TheTrail
            Effect: Allow
            Principal: {Service: cloudtrail.amazonaws.com}
            Action: [s3:GetBucketAcl, s3:PutObject]
            Resource:
              - !GetAtt TrailBucket.Arn
              - !Sub ${TrailBucket.Arn}/AWSLogs/${AWS::AccountId}/*
            Condition:
              StringEquals:
                aws:SourceArn: !Sub arn:${AWS::Partition}:cloudtrail:${AWS::Region}:${AWS::AccountId}:trail/${AWS::StackName}-trail
