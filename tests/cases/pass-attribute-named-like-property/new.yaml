Resources:
  Pa:
    Type: AWS::SSM::Parameter
    Properties:
      Type: String
      Name: /app/url
      Value: b
  F:
    Type: AWS::Lambda::Function
    Properties:
      Code:
        S3Bucket: artifacts
        S3Key: a.zip
      Handler: main.handler
      Runtime: python3.13
      Role: arn:aws:iam::123456789012:role/run
      Environment:
        Variables:
          U:
            Fn::GetAtt:
            - Pa
            - Value
  G:
    Type: AWS::Lambda::Function
    Properties:
      Code:
        S3Bucket: artifacts
        S3Key: a.zip
      Handler: main.handler
      Runtime: python3.13
      Role: arn:aws:iam::123456789012:role/run
      Environment:
        Variables:
          N:
            Ref: Pa
