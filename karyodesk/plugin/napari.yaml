name: karyodesk
display_name: Karyodesk
categories: [Segmentation, Measurement, IO]
contributions:
  commands:
    - id: karyodesk.get_reader
      title: Read a case or a microscope's file
      python_name: karyodesk.plugin.reader:get_reader
    - id: karyodesk.sample
      title: Load the simulated metaphases
      python_name: karyodesk.plugin.reader:sample
    - id: karyodesk.analyse
      title: Analyse a metaphase
      python_name: karyodesk.plugin.widget:AnalysisWidget
  readers:
    - command: karyodesk.get_reader
      filename_patterns: ["*.karyo", "*.czi", "*.nd2", "*.lif", "*.dcm", "*.dicom"]
      accepts_directories: false
  sample_data:
    - command: karyodesk.sample
      key: metaphases
      display_name: Simulated metaphases
  widgets:
    - command: karyodesk.analyse
      display_name: Analyse metaphase
