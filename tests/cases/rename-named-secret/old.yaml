AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Token:
    Type: AWS::SecretsManager::Secret
    Properties:
      Name: app/partner
      Description: Token
