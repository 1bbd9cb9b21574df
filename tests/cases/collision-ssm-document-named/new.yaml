Resources:
  X:
    Type: AWS::SSM::Document
    Properties:
      Name: patch
      Content:
        a: 2
