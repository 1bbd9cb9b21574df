AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Settings:
    Type: AWS::SSM::Parameter
    Properties:
      Type: String
      Value: compact
      Tier: Standard
