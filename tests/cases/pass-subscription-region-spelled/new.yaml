Resources:
  X:
    Type: AWS::SNS::Subscription
    Properties:
      TopicArn: arn:aws:sns:us-east-1:123456789012:t
      Protocol: email
      Endpoint: a@example.com
      Region:
        Ref: AWS::Region
