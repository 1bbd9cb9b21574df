Resources:
  X:
    Type: AWS::Lambda::Function
    Properties:
      Code:
        S3Bucket: artifacts
        S3Key: a.zip
      Handler: main.handler
      Runtime: python3.13
      Role: arn:aws:iam::123456789012:role/run
      Timeout: 3
      MemorySize: 128
