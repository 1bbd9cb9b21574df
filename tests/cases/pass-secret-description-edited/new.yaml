AWSTemplateFormatVersion: "2010-09-09"
Resources:
  SigningKey:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: Signs login cookies
      GenerateSecretString:
        PasswordLength: 32
