Parameters:
  Env:
    Type: String
    Default: dev
Conditions:
  Prod:
    Fn::Equals:
    - Ref: Env
    - prod
  Dev:
    Fn::Not:
    - Condition: Prod
Resources:
  Small:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: jobs
    Condition: Dev
  Big:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: jobs
      VisibilityTimeout: 900
      KmsMasterKeyId: alias/aws/sqs
    Condition: Prod
