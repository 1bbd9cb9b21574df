AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Feed:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: worker
      EventSourceArn: !ImportValue app-jobs-arn
