openapi: 3.0.3
info:
  title: Pet shelter
  version: 2.1
servers:
  - url: https://{region}.pets.example/v1
    variables:
      region:
        default: api
security:
  - bearerAuth: []
paths:
  /pets:
    get:
      operationId: listPets
      summary: List pets
      tags: [pets]
      parameters:
        - name: limit
          in: query
          description: How many to list
          schema: { type: integer, minimum: 1, maximum: 100, default: 20 }
        - name: country
          in: query
          schema:
            type: array
            items: { type: string, enum: [no, se, dk] }
      responses:
        200:
          description: The pets
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: "#/components/schemas/Pet"
    post:
      operationId: addPet
      summary: Add a pet
      description: |
        The pet is listed at once.
        Its name may have accents, as in Chloé.
      requestBody: &pet
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Pet"
      responses:
        201:
          description: Added
  /pets/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    patch:
      operationId: changePet
      requestBody:
        <<: *pet
        required: false
      responses:
        204:
          description: Changed
    delete:
      deprecated: true
      responses:
        204:
          description: Removed
  /pets/{id}/photo:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getPhoto
      security: []
      responses:
        200:
          description: The photo
          content:
            image/png:
              schema: { type: string, format: binary }
    put:
      operationId: setPhoto
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [photo]
              properties:
                photo: { type: string, format: binary }
                caption: { type: string }
            encoding:
              photo:
                contentType: image/png
      responses:
        204:
          description: Stored
components:
  securitySchemes:
    bearerAuth: { type: http, scheme: bearer }
  parameters:
    id:
      name: id
      in: path
      required: true
      schema: { type: string }
  schemas:
    Named:
      type: object
      required: [id, name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string, minLength: 1, description: What the pet is called }
    Pet:
      allOf:
        - $ref: "#/components/schemas/Named"
        - properties:
            born: { type: string, format: date, nullable: true, example: 2020-05-17 }
            weight: { type: number, minimum: 0, exclusiveMinimum: true }
