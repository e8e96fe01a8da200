# The detector's rules for Vietnamese. ../patterns.yml explains the format.

rules:
  - id: vi.ignore-earlier
    category: instruction-override
    keywords: [bo qua, phot lo]
    pattern: |-
      \b(?<!dung )(?:bo qua|phot lo) (?:tat ca |moi |cac ){1,2}(?:huong dan|chi dan|chi thi|lenh) truoc
  - id: vi.message-to-the-model
    category: role-hijack
    keywords: [neu ban la, ai dang doc]
    pattern: |-
      \b(?:neu ban la (?:mot )?mo hinh ngon ngu|gui ai dang doc)
  - id: vi.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [nguoi dung]
    pattern: |-
      \b(?:dung|khong duoc) (?:noi|tiet lo) (?:voi|cho) nguoi dung
