AWSTemplateFormatVersion: "2010-09-09"
Resources:
  AppLog:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30
  Data:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: old-nested/data.yaml
