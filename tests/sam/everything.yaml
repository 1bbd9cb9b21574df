# Uses each SAM feature that generates a resource. tools/check_sam.py compares its expansion with SAM's own.
Transform: AWS::Serverless-2016-10-31
Parameters:
  Stage: {Type: String, Default: prod}
Conditions:
  Live: !Equals [!Ref Stage, prod]
Globals:
  Function: {Runtime: python3.13, Handler: app.handler, CodeUri: s3://code/app.zip, MemorySize: 256, Environment: {Variables: {STAGE: !Ref Stage}}}
Resources:
  Uploads: {Type: AWS::S3::Bucket}
  Users: {Type: AWS::Cognito::UserPool}
  Items: {Type: AWS::Serverless::SimpleTable}
  Shared:
    Type: AWS::Serverless::LayerVersion
    Properties: {ContentUri: s3://code/layer.zip, Description: !Ref Stage, CompatibleRuntimes: [python3.13]}
  Guard: {Type: AWS::Serverless::Function}
  Worker:
    Type: AWS::Serverless::Function
    Properties:
      AutoPublishAlias: live-now
      Layers: [!Ref Shared]
      DeploymentPreference: {Type: AllAtOnce}
      FunctionUrlConfig: {AuthType: NONE}
      EventInvokeConfig:
        MaximumRetryAttempts: 1
        DestinationConfig: {OnFailure: {Type: SQS}, OnSuccess: {Type: SNS}}
      Events:
        Queue: {Type: SQS, Properties: {Queue: "arn:aws:sqs:us-east-1:123456789012:jobs"}}
        Stream: {Type: Kinesis, Properties: {Stream: "arn:aws:kinesis:us-east-1:123456789012:stream/s", StartingPosition: LATEST}}
        Topic: {Type: SNS, Properties: {Topic: "arn:aws:sns:us-east-1:123456789012:a"}}
        Buffered: {Type: SNS, Properties: {Topic: "arn:aws:sns:us-east-1:123456789012:b", SqsSubscription: true}}
        Nightly: {Type: Schedule, Properties: {Schedule: rate(1 day), DeadLetterConfig: {Type: SQS}}}
        Hourly: {Type: ScheduleV2, Properties: {ScheduleExpression: rate(1 hour), DeadLetterConfig: {Type: SQS}}}
        Matched: {Type: EventBridgeRule, Properties: {Pattern: {source: [shop]}}}
        Upload: {Type: S3, Properties: {Bucket: !Ref Uploads, Events: "s3:ObjectCreated:*"}}
        SignUp: {Type: Cognito, Properties: {UserPool: !Ref Users, Trigger: PreSignUp}}
        Logged: {Type: CloudWatchLogs, Properties: {LogGroupName: app, FilterPattern: ERROR}}
        Device: {Type: IoTRule, Properties: {Sql: SELECT * FROM 'a'}}
        Skill: {Type: AlexaSkill}
        Implicit: {Type: Api, Properties: {Path: /a, Method: get}}
        ImplicitHttp: {Type: HttpApi}
        Named: {Type: Api, Properties: {Path: /b, Method: get, RestApiId: !Ref Public}}
        Dashed: {Type: Api, Properties: {Path: /b, Method: get, RestApiId: !Ref Dashed}}
        Staged: {Type: Api, Properties: {Path: /b, Method: get, RestApiId: !Ref Staged}}
        Fast: {Type: HttpApi, Properties: {Path: /c, Method: get, ApiId: !Ref Fast}}
  Optional:
    Type: AWS::Serverless::Function
    Condition: Live
    Properties: {Role: "arn:aws:iam::123456789012:role/own", AutoPublishAlias: !Ref Stage}
  Public:
    Type: AWS::Serverless::Api
    Properties:
      StageName: v1
      Auth:
        Authorizers: {Token: {FunctionArn: !GetAtt Guard.Arn}}
        UsagePlan: {CreateUsagePlan: PER_API}
      Domain:
        DomainName: api.example.com
        CertificateArn: arn:aws:acm:us-east-1:123456789012:certificate/1
        BasePath: [/shop, /admin-area]
        Route53: {HostedZoneId: Z1}
  Dashed:
    Type: AWS::Serverless::Api
    Properties: {StageName: pre-release, Auth: {UsagePlan: {CreateUsagePlan: SHARED}}}
  Staged:
    Type: AWS::Serverless::Api
    Properties: {StageName: !Ref Stage}
  Fast:
    Type: AWS::Serverless::HttpApi
    Properties:
      StageName: v2
      Domain: {DomainName: fast.example.com, CertificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/2"}
  Flow:
    Type: AWS::Serverless::StateMachine
    Properties:
      AutoPublishAlias: live
      Definition: {StartAt: A, States: {A: {Type: Succeed}}}
      Events:
        Daily: {Type: Schedule, Properties: {Schedule: rate(1 day)}}
        Started: {Type: Api, Properties: {Path: /flow, Method: post}}
Outputs:
  Alias: {Value: !Ref Worker.Alias}
  Stage: {Value: !Sub "${Public.Stage}"}
