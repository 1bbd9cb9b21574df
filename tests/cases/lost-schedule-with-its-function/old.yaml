Transform: AWS::Serverless-2016-10-31
Resources:
  Keep:
    Type: AWS::SNS::Topic
  Report:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: report
      Runtime: python3.13
      Handler: app.handle
      CodeUri: s3://example-artifacts/report.zip
      AutoPublishAlias: live
      Events:
        Daily: {Type: Schedule, Properties: {Schedule: rate(1 day)}}
