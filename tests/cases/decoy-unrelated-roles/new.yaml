AWSTemplateFormatVersion: "2010-09-09"
Resources:
  AppLog:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30
  ScheduleRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: scheduler.amazonaws.com}
            Action: sts:AssumeRole
      Policies:
        - PolicyName: start-export
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: states:StartExecution
                Resource: arn:aws:states:us-east-1:123456789012:stateMachine:export
