AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Storage:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: new-nested/data.yaml
