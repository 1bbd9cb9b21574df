Resources:
  A:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: o/a.yaml
  B:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: o/b.yaml
