Transform: AWS::Serverless-2016-10-31
Resources:
  Keep:
    Type: AWS::SNS::Topic
