Resources:
  Bus:
    Type: AWS::SNS::Topic
    Properties:
      TopicName: a
  Sub:
    Type: AWS::SNS::Subscription
    Properties:
      TopicArn:
        Ref: Bus
      Protocol: email
      Endpoint: ops@example.com
