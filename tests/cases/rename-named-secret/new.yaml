AWSTemplateFormatVersion: "2010-09-09"
Resources:
  PartnerToken:
    Type: AWS::SecretsManager::Secret
    Properties:
      Name: app/partner
      Description: Token for the partner API
