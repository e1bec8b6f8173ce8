serverInfo: { name: travel, version: 1.2.0 }
instructions: Book before you go
pageSize: 1
tools:
  - name: book
    description: Books a trip
    inputSchema: { type: object, required: [city] }
    steps:
      - { progress: 1, total: 2 }
      - elicit:
          message: Who is going to {{city}}?
          requestedSchema:
            type: object
            properties: { name: { type: string } }
        as: user
    results: ["Booked for {{user.content.name}}"]
  - { name: cancel, error: Too late }
resources:
  - { uri: "notes://index", name: index, mimeType: text/plain, result: No notes }
resourceTemplates:
  - uriTemplate: notes://days/{day}
    name: day
    completions: { day: [monday, tuesday] }
    result: Nothing on {{day}}
prompts:
  - name: plan
    arguments: [{ name: city, required: true }]
    result: Plan a day in {{city}}
faults:
  - { type: error, name: book, code: -32603, message: Try again }
