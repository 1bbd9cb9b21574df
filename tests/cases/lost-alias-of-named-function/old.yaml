Resources:
  Worker:
    Type: AWS::Lambda::Function
    Properties:
      FunctionName: worker
      Runtime: python3.13
      Handler: app.handle
      Role: arn:aws:iam::123456789012:role/worker
      Code: {S3Bucket: example-artifacts, S3Key: worker.zip}
  Live:
    Type: AWS::Lambda::Alias
    Properties: {Name: live, FunctionName: !Ref Worker, FunctionVersion: "1"}
