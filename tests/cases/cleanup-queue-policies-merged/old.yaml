Resources:
  A:
    Type: AWS::SQS::Queue
    Properties: {}
  B:
    Type: AWS::SQS::Queue
    Properties: {}
  PA:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues:
      - Ref: A
      PolicyDocument:
        Version: '2012-10-17'
        Statement:
        - Action: sqs:SendMessage
          Effect: Allow
          Resource: '*'
          Principal:
            Service: sns.amazonaws.com
  PB:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues:
      - Ref: B
      PolicyDocument:
        Version: '2012-10-17'
        Statement:
        - Action: sqs:SendMessage
          Effect: Allow
          Resource: '*'
          Principal:
            Service: sns.amazonaws.com
