AWSTemplateFormatVersion: "2010-09-09"
Parameters:
  Stage:
    Type: String
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
Resources:
  Files:
    Type: AWS::EFS::FileSystem
    Properties:
      Encrypted: !If [IsProd, true, false]
