AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::LanguageExtensions
Resources:
  Fn::ForEach::Queues:
    - Team
    - [Billing, Shipping]
    - ${Team}Queue:
        Type: AWS::SQS::Queue
        Properties:
          MessageRetentionPeriod: 604800
