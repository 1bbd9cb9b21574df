Resources:
  Q:
    Type: AWS::SQS::Queue
    Properties: {}
  F:
    Type: AWS::Lambda::Function
    Properties:
      Code:
        S3Bucket: artifacts
        S3Key: a.zip
      Handler: main.handler
      Runtime: python3.13
      Role: arn:aws:iam::123456789012:role/run
  Pool:
    Type: AWS::Cognito::UserPool
    Properties: {}
  Perm:
    Type: AWS::Lambda::Permission
    Properties:
      Action: lambda:InvokeFunction
      FunctionName:
        Ref: F
      Principal: cognito-idp.amazonaws.com
      SourceArn:
        Fn::GetAtt:
        - Pool
        - Arn
