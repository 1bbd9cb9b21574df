AWSTemplateFormatVersion: "2010-09-09"
Resources:
  AppLog:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30
  Clients:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: Database clients
      VpcId: vpc-0123456789abcdef0
