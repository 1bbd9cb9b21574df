Resources:
  Q:
    Type: AWS::SQS::Queue
    Properties: {}
  Allow:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues:
      - Ref: Q
      PolicyDocument:
        Version: '2012-10-17'
        Statement:
        - Action: sqs:SendMessage
          Effect: Allow
          Resource: '*'
          Principal:
            Service: sns.amazonaws.com
