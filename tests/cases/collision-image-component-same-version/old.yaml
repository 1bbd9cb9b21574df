Resources:
  Comp:
    Type: AWS::ImageBuilder::Component
    Properties:
      Name: base
      Platform: Linux
      Version: 1.0.0
      Data: a
