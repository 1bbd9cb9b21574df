Resources:
  X:
    Type: AWS::SSM::Document
    Properties:
      Name: patch
      UpdateMethod: NewVersion
      Content:
        a: 2
