AWSTemplateFormatVersion: "2010-09-09"
Resources:
  AppLog:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30
  Images:
    Type: AWS::ECR::Repository
    Properties:
      RepositoryName: app
      EmptyOnDelete: true
